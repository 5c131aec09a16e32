import type { StepDefinition } from './definition.ts';
import * as entries from './index.ts';

export const stepDefinitions: StepDefinition[] = Object.values(entries);

export const namesOf = ({ name, aliases = [] }: StepDefinition): string[] => [name, ...aliases];

export const stepNamed = (name: string): StepDefinition | undefined =>
  stepDefinitions.find((definition) => namesOf(definition).includes(name));
