import { programOutput } from '../../host/probes/program.ts';
import { Broken, CannotLook } from '../../model/errors.ts';
import { parseVersion, type Version, type VersionedProgram } from '../../model/version.ts';
import type { FactContext } from '../fact.ts';
import type { ProgramFault } from './faults.ts';
import type { Program } from './finder.ts';
import { packagedVersion } from './packages.ts';

const LOADER_ERROR =
  /error while loading shared libraries: .*|symbol lookup error: .*|version `\S+' not found|Error (?:relocating|loading shared library) .*/;

/** A Go program that only prints its version needs no collector and no second thread, which are a quarter of its time. */
const BRIEF_GO = { GOGC: 'off', GOMAXPROCS: '1' };

/** Runs the very program that a unit would run, and never a script, which could do anything. */
async function askVersion({ host }: FactContext, { path, format, fault }: Program): Promise<string | undefined> {
  if (!host.live || !path || format !== 'elf' || fault) return undefined;
  const args = path.endsWith('/hyperkube') ? ['kubelet', '--version'] : ['--version'];
  const { stdout, stderr, trouble } = await host.probe(programOutput, { program: path, args, env: BRIEF_GO });
  if (trouble) throw new CannotLook(`${path} --version ${trouble}`);
  return `${stdout}\n${stderr}`;
}

/** The version that `--assume` gives, or else the one that the program prints, or in a tree that of its package. */
export async function versionOf(
  context: FactContext,
  name: VersionedProgram,
  program: Program | undefined,
): Promise<Version> {
  const assumed = context.settings.assume[name];
  if (assumed) return assumed;
  if (program?.fault || (program && (await libraryFault(context, program))))
    throw new Broken('binaries', `${program.name} cannot run`);
  const printed = program && (await askVersion(context, program));
  const version = context.host.live
    ? parseVersion(/^.*(?:version|kubernetes|containerd|cri-dockerd).*\d\.\d.*$/im.exec(printed ?? '')?.[0] ?? '')
    : packagedVersion(context.host, name, program?.path);
  if (!version) throw new CannotLook(`the version of ${name} is not known: give it with --assume ${name}=VERSION`);
  return version;
}

/** Only running a program shows that a shared library is missing or too old. */
export async function libraryFault(context: FactContext, program: Program): Promise<ProgramFault | undefined> {
  const error = LOADER_ERROR.exec((await askVersion(context, program)) ?? '')?.[0];
  return error === undefined ? undefined : { kind: 'library', error };
}
