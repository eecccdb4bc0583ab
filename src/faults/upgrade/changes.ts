import { posix } from 'node:path';
import { type Fact, factContext, optional } from '../../facts/fact.ts';
import { kubeletVersion } from '../../facts/kubelet/launch.ts';
import { versionOf } from '../../facts/programs/version.ts';
import { RUNTIMES } from '../../facts/runtime/index.ts';
import { VERSIONED_PROGRAMS, type Version, type VersionedProgram } from '../../model/version.ts';
import { runtimePrograms } from '../runtime/index.ts';

export interface Change {
  program: VersionedProgram;
  from: Version;
  to: Version;
}

function installedVersion(name: VersionedProgram): Fact<Version | undefined> {
  if (name === 'kubelet') return kubeletVersion;
  if (name !== 'runc' && name !== 'crun') return RUNTIMES[name].version;
  return async (context) => {
    const needed = await context.get(runtimePrograms);
    return versionOf(context, name, needed.find(({ program }) => posix.basename(program.name) === name)?.program);
  };
}

/**
 * The upgrade that `--assume` asks about. Where the installed version is not known, as in most trees, the assumed one
 * is taken for it, and nothing changes.
 */
export const versionChanges: Fact<Change[]> = async ({ host, settings }) => {
  if (!settings.previewsUpgrade || settings.installConfig !== undefined) return [];
  const changes = VERSIONED_PROGRAMS.map(async (program): Promise<Change[]> => {
    const { [program]: to, ...others } = settings.assume;
    if (!to) return [];
    const { get } = factContext(host, { ...settings, assume: others });
    const from = settings.installed[program] ?? (await get(optional(installedVersion(program))));
    return from && !isSame(from, to) ? [{ program, from, to }] : [];
  });
  return (await Promise.all(changes)).flat();
};

/** 1.34 stands for any of its patch releases. */
function isSame(installed: Version, assumed: Version): boolean {
  return `${installed.text}.`.startsWith(`${assumed.text}.`);
}

export const kubeletChange: Fact<Change | undefined> = async ({ get }) =>
  (await get(versionChanges)).find(({ program }) => program === 'kubelet');
