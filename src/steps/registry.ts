import type { StepDefinition } from './definition.ts';
import * as entries from './index.ts';

export const stepDefinitions: StepDefinition[] = Object.values(entries).sort((a, b) => (a.name < b.name ? -1 : 1));

export const namesOf = ({ name, aliases = [] }: StepDefinition): string[] => [name, ...aliases];

export const stepNamed = (name: string): StepDefinition | undefined =>
  stepDefinitions.find((definition) => namesOf(definition).includes(name));
