import type { Evidence } from './evidence.ts';

/** From mildest to worst. `manual` commands need a decision first, or destroy state. */
export const SAFETIES = ['safe', 'disruptive', 'manual'] as const;
export type Safety = (typeof SAFETIES)[number];

/** A key of the kubelet's config, one of its flags, or a key of a runtime's: `flag.node-ip`, `containerd.snapshotter`. */
export type SettingKey = `${'kubelet' | 'flag' | 'containerd' | 'crio' | 'docker'}.${string}`;

/** Without a value, the setting is to be removed or corrected. */
export interface Setting {
  key: SettingKey;
  /** Where the setting is a map, the one key of it that is meant. */
  entry?: string;
  value?: string;
}

/** What to change. src/fix decides how and in what order, and adds the permanent fix. */
export interface Fix {
  /** Whole sentences, with one way to do it. */
  text: string;
  /** All that `text` says, or none of it. */
  steps?: readonly Step[];
  /** Each in whole sentences. */
  alternatives?: readonly string[];
  /** A sentence on what the steps do to running pods. Restarting Docker and rebooting need none. */
  disrupts?: string;
  /** Completes "Only if ...". The steps are then shown apart, and never among those to be pasted. */
  onlyIf?: string;
  /** The file to change, where no step names it. */
  file?: string;
  /** The installer that owns the file turns this into the permanent fix. */
  setting?: Setting;
  /** The file is harmed, so the installer's copy needs no change. */
  restores?: boolean;
}

/** Line numbers are those of the file as it is now, whatever other steps do to it. All text is literal. */
export type Edit =
  | { do: 'replace-text'; path: string; line: number; was: string; becomes: string }
  | { do: 'replace-line'; path: string; line: number; lines: readonly string[] }
  | { do: 'insert'; path: string; line: number; lines: readonly string[] }
  | { do: 'append'; path: string; heading?: string; lines: readonly string[] }
  | { do: 'write'; path: string; lines: readonly string[] }
  | { do: 'strip'; path: string; what: Stray };

/** What editors leave in a file, and some programs choke on. */
export type Stray = 'byte-order-mark' | 'carriage-returns' | 'indentation';

export type UnitVerb = 'enable' | 'disable' | 'mask' | 'unmask' | 'stop' | 'reset-failed' | 'start' | 'restart';

export type Step =
  | Edit
  | { do: 'make-directory'; path: string }
  | { do: 'make-executable'; path: string }
  | { do: 'link'; path: string; target: string }
  | { do: 'move'; path: string; to: string }
  | { do: 'remove'; path: string }
  | { do: 'unit'; verb: UnitVerb; unit: string; options: readonly string[] }
  | { do: 'reload' }
  | { do: 'reboot' }
  | { do: 'run'; words: readonly string[] };

/** The first `was` on the line. With no line, the planner withholds the fix's commands. */
export function replaceText({ path, line = 0 }: Evidence, was: string, becomes: string): Edit {
  return { do: 'replace-text', path, line, was, becomes };
}

export function commentOut(source: Evidence): Edit {
  return replaceText(source, '', '#');
}

/** With no lines, it deletes the line. Prefer `replaceText` where the line may hold a secret. */
export function replaceLine({ path, line = 0 }: Evidence, ...lines: string[]): Edit {
  return { do: 'replace-line', path, line, lines };
}

/** After line 0 is the top of the file. */
export function insertAfter({ path, line = 0 }: Evidence, ...lines: string[]): Edit {
  return { do: 'insert', path, line, lines };
}

/** Makes the file if need be, but not its directory. Lines under one `heading`, such as a TOML table's, are joined. */
export function append(path: string, lines: readonly string[], heading?: string): Edit {
  return { do: 'append', path, heading, lines };
}

export function writeFile(path: string, ...lines: string[]): Edit {
  return { do: 'write', path, lines };
}

export function strip(path: string, what: Stray): Edit {
  return { do: 'strip', path, what };
}

export function makeDirectory(path: string): Step {
  return { do: 'make-directory', path };
}

/** For those who may read it already, and only if it is a program. */
export function makeExecutable(path: string): Step {
  return { do: 'make-executable', path };
}

export function link(path: string, target: string): Step {
  return { do: 'link', path, target };
}

export function move(path: string, to: string): Step {
  return { do: 'move', path, to };
}

/** Unless the path is a link, this makes the fix a manual one. `move` keeps the state. */
export function remove(path: string): Step {
  return { do: 'remove', path };
}

/** Starts and restarts come once, after all other steps of the report, and after a reload if a unit file changed. */
export function systemctl(verb: UnitVerb, unit: string, ...options: string[]): Step {
  return { do: 'unit', verb, unit: unit.replace(/\.service$/, ''), options };
}

export function restart(unit: string): Step {
  return systemctl('restart', unit);
}

export const RELOAD: Step = { do: 'reload' };
export const REBOOT: Step = { do: 'reboot' };

/** Any other program, whose effect the planner cannot prove. */
export function run(...words: string[]): Step {
  return { do: 'run', words };
}
