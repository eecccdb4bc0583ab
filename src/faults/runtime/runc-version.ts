import { posix } from 'node:path';
import type { Fact } from '../../facts/fact.ts';
import { versionOf } from '../../facts/programs/version.ts';
import type { Problem } from '../../model/problem.ts';
import { runtimePrograms } from './index.ts';

/** Release candidates of runc 1.0.0: the first with any code for cgroup v2, and the first that supports it in full. */
const [FIRST_TO_TRY, FIRST_TO_SUPPORT] = [9, 93];

/** For a host on cgroup v2. */
export const oldRuncFaults: Fact<Problem[]> = async (context) => {
  const needed = await context.get(runtimePrograms);
  const runc = needed.find(({ program, effect }) => effect && posix.basename(program.name) === 'runc')?.program;
  if (!runc?.path) return [];
  const { major, text, candidate } = await versionOf(context, 'runc', runc);
  const rank = major === 0 ? 0 : text.startsWith('1.0.0-') ? candidate : undefined;
  if (rank === undefined || rank >= FIRST_TO_SUPPORT) return [];
  const name = `runc ${text}`;
  const stops = rank < FIRST_TO_TRY ? 'pods' : undefined;
  return [
    {
      cause: 'oci-runtime-too-old',
      stops,
      summary: `${name} does not fit cgroup v2`,
      message: stops
        ? `No pod will start: ${name} does not support cgroup v2, which this host uses.`
        : `Pods may fail to start, or run without their limits: ${name} supports cgroup v2, which this host uses, only in part.`,
      evidence: [{ path: runc.path }],
      fix: `Replace ${runc.path} with runc 1.0.0 or later, or boot with systemd.unified_cgroup_hierarchy=0.`,
    },
  ];
};
