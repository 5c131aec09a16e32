import type { Point } from '../../core/geometry.ts';

/** The pointer for the length of one gesture, which begins with it parked. Points are screen fractions. */
export interface Pointer {
  /** Brings it to a point and sees it there. Unless `exact`, a moving picture that hides it is no fault. */
  aim(at: Point, exact: boolean): Promise<void>;
  /** Moves it in a straight line, in about `ms` where its pace can be chosen. */
  glide(to: Point, ms: number): Promise<void>;
  /** Takes out the error that gliding has gathered, if it can be seen. */
  correct?(at: Point): Promise<void>;
  /** The command that sends it to the top-left corner. */
  parking: string;
}
