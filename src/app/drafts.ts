import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { MirroirError } from '../core/errors.ts';
import { decodeText, displayPath, writeWhole } from '../core/files.ts';
import { Secrets } from '../core/secrets.ts';
import { scenariosIn } from '../scenario/find.ts';
import { LIMITS } from '../scenario/limits.ts';
import { loadScenario, type Scenario, stepsOf } from '../scenario/load.ts';
import { formatProblem } from '../scenario/problems.ts';
import { readLimited, sha256 } from '../scenario/source.ts';
import { Confinement } from './confinement.ts';
import type { Owner } from './handset.ts';

export { stepsText } from '../scenario/write.ts';

/** A scenario as it stands in an editor. `file` is where it is, or will be. */
export interface Draft {
  file: string;
  text: string;
}

/** Narrows a scenario to the step that starts on a line. A variable that only other steps use need not be set. */
export const stepAtLine =
  (line: number) =>
  (scenario: Scenario): Scenario => {
    const own = stepsOf(scenario).filter(({ location }) => location.file === scenario.file);
    const step = own.find(({ location }) => location.line === line);
    if (!step && !scenario.problems.length) throw new MirroirError('bad_input', `No step starts on line ${line}`);
    const steps = step ? [step] : [];
    const inside = stepsOf({ before: [], steps, after: [] });
    const problems = scenario.problems.filter((problem) => {
      const owner = own.findLast(({ location }) => location.line <= problem.line);
      return !step || !problem.atRunTime || problem.file !== scenario.file || !owner || inside.includes(owner);
    });
    return { ...scenario, before: [], steps, after: [], problems };
  };

/** Opens, checks and saves the scenarios that a page edits. It writes only inside the project. */
export class Drafts {
  readonly #owner: Owner;
  readonly #confinement: Confinement;

  constructor(owner: Owner) {
    this.#owner = owner;
    this.#confinement = new Confinement(owner.workspace);
  }

  /** The scenarios' paths, and a free one for a new scenario. */
  list(): { files: string[]; fresh: string } {
    const { scenarioDirs, cwd } = this.#owner.workspace;
    const shown = (file: string) => displayPath(file, cwd).split(sep).join('/');
    const folder = existsSync(scenarioDirs[0]!) ? scenarioDirs[0]! : join(cwd, 'scenarios');
    const nth = (count: number) => join(folder, `untitled${count > 1 ? `-${count}` : ''}.yaml`);
    let count = 1;
    while (existsSync(nth(count))) count++;
    return { files: [...scenariosIn(scenarioDirs).values()].map(shown), fresh: shown(nth(count)) };
  }

  /** `version` stands for the bytes that were read. */
  open(file: string): { text: string; version: string } {
    const bytes = readLimited(this.#confinement.readable(yaml(file)), LIMITS.fileBytes);
    return { text: decodeText(bytes), version: sha256(bytes) };
  }

  /** Saves unless the disk holds something other than `version`; then it says so, and gives the version that would replace it. */
  async save({ file, text }: Draft, version: string): Promise<{ conflict?: string; version: string }> {
    const path = this.#writable(yaml(file));
    const old = existsSync(path) ? readLimited(path, LIMITS.fileBytes) : undefined;
    if (old && sha256(old) !== version)
      return { conflict: `${file} ${version ? 'has changed on disk' : 'exists already'}.`, version: sha256(old) };
    // A text box knows only one kind of line end.
    const bytes = Buffer.from(old?.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text);
    if (bytes.length > LIMITS.fileBytes) throw new MirroirError('bad_input', 'The scenario is over the limit of 1 MiB');
    await writeWhole(path, bytes);
    return { version: sha256(bytes) };
  }

  /** Where that scenario is, and where its icons go. */
  foldersOf(file: string): { scenario: string; images: string } {
    const scenario = dirname(this.#writable(yaml(file)));
    return { scenario, images: this.#writable(join(scenario, 'images')) };
  }

  /** Its problems by line, the lines on which steps start, and the variables that it lacks. */
  check({ file, text }: Draft, env: Record<string, string>) {
    const { workspace, options, guard } = this.#owner;
    const path = this.#confinement.readable(yaml(file));
    // Each half-typed password would otherwise be masked for ever after.
    const secrets = new Secrets();
    const load = (variables: Record<string, string>) =>
      loadScenario(path, {
        env: { ...workspace.env, ...options.variables, ...variables },
        secrets,
        text,
        hasModel: !!options.askModel,
      });
    const scenario = load(env);
    guard.confinement?.refuseFiles(scenario);
    const unset = (Object.keys(env).length ? load({}) : scenario).problems.filter(({ atRunTime }) => atRunTime);
    const named = new Set([...text.matchAll(/\$\{(\w+)\}/g)].map(([, name]) => name!));
    const problems = scenario.problems.map((problem) => {
      const { line, column, message, hint, atRunTime } = problem;
      const place =
        problem.file === path
          ? { line, column, message, hint }
          : { line: 1, column: 1, message: formatProblem(problem, workspace.cwd) };
      return { ...place, warning: atRunTime === true };
    });
    return {
      problems: workspace.secrets.maskAll(secrets.maskAll(problems)),
      steps: stepsOf(scenario).flatMap(({ location }) => (location.file === path ? location.line : [])),
      variables: [...named].filter((name) => unset.some(({ message }) => message.split(/\W+/).includes(name))),
    };
  }

  /** The project's own scenario folder is the one hidden place that may be written. */
  #writable(path: string): string {
    const { cwd, projectDir } = this.#owner.workspace;
    const [file, hidden] = [resolve(cwd, path), join(projectDir, 'scenarios')];
    const folder = file.startsWith(hidden + sep) ? hidden : cwd;
    try {
      return this.#confinement.writable(relative(cwd, folder), relative(folder, file));
    } catch (cause) {
      throw new MirroirError('forbidden', `${displayPath(file, cwd)} is outside the project, or hidden`, {
        cause,
        hint: 'Give a path such as scenarios/login.yaml.',
      });
    }
  }
}

function yaml(file: string): string {
  if (/\.ya?ml$/i.test(file) && !file.includes('\0')) return file;
  throw new MirroirError('bad_input', "A scenario's file name ends in .yaml");
}
