import { join } from 'node:path';
import type { Artifact } from '../core/events.ts';
import { displayPath, fileNameOf, writeWhole } from '../core/files.ts';
import type { Secrets } from '../core/secrets.ts';

/** Hands out names that differ, also on a disk that ignores case. */
export class UniqueNames {
  readonly #taken = new Set<string>();
  readonly #counts = new Map<string, number>();

  take(stem: string, ending = ''): string {
    const key = (stem + ending).toLowerCase();
    for (let count = this.#counts.get(key) ?? 1; ; count++) {
      const name = `${stem}${count > 1 ? `-${count}` : ''}${ending}`;
      if (this.#taken.has(name.toLowerCase())) continue;
      this.#taken.add(name.toLowerCase());
      this.#counts.set(key, count + 1);
      return name;
    }
  }
}

interface ArtifactOptions {
  folder: string;
  cwd: string;
  secrets: Secrets;
  onSaved(artifact: Artifact): void;
}

/** The files that one try of one scenario leaves in its own folder. */
export class Artifacts {
  readonly list: Artifact[] = [];
  readonly #names = new UniqueNames();
  readonly #options: ArtifactOptions;

  constructor(options: ArtifactOptions) {
    this.#options = options;
  }

  pathFor(name: string, extension: string): string {
    const { folder, secrets } = this.#options;
    return join(folder, this.#names.take(fileNameOf(secrets.mask(name)), `.${extension}`));
  }

  /** Notes a file that is already written. */
  add(kind: Artifact['kind'], file: string): string {
    const artifact = { kind, path: displayPath(file, this.#options.cwd) };
    this.list.push(artifact);
    this.#options.onSaved(artifact);
    return artifact.path;
  }

  save = async (kind: Artifact['kind'], name: string, extension: string, data: Buffer): Promise<string> => {
    const file = this.pathFor(name, extension);
    await writeWhole(file, data);
    return this.add(kind, file);
  };
}
