import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import type { JoinOptions } from './machines.ts';

/** Scripts are in the words of guest/vocabulary.sh. `plane` ones run where `kubectl` works, the others on node1. */
export interface Fault {
  name: string;
  /** When it is made. The join, or a start of the kubelet, follows. */
  stage: 'before-join' | 'joined' | 'control-plane';
  plane?: string;
  /** Runs after `plane`, whose output is its input. */
  node?: string;
  /** How the join command differs from the right one. The agent is given this command with `--join`. */
  join?: JoinOptions;
  /** The kubelet is left running. */
  noRestart?: boolean;
  /** Succeeds once the real programs show the fault. */
  shows?: string;
  showsOnPlane?: string;
  /** A pattern that a failure or warning has to match. */
  names: string;
  /** For so many seconds the same state is normal, so the agent is asked again. */
  normalFor?: number;
  /** What else holds after a fix, beside a Ready node that runs a new pod. */
  mended?: string;
  /** Restores the plane for the next fault. */
  undo?: string;
}

const DIRECTORY = join(import.meta.dirname, 'faults');

export const FAULTS: Fault[] = readdirSync(DIRECTORY)
  .flatMap((file) => Object.entries<Omit<Fault, 'name'>>(parse(readFileSync(join(DIRECTORY, file), 'utf8'))))
  .map(([name, fault]) => ({ name, ...fault }))
  .sort((one, other) => one.name.localeCompare(other.name));
