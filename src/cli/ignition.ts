import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { UsageError } from '../model/errors.ts';
import { EXIT } from '../model/report.ts';
import { MODES, type Mode } from '../model/settings.ts';
import { additionsFor, type Setup } from '../provision/ignition/additions.ts';
import { type Carrier, carrierOf } from '../provision/ignition/carrier.ts';
import { type IgnitionConfig, parseIgnition, SPEC_VERSION } from '../provision/ignition/document.ts';
import { machineConfig } from '../provision/ignition/machine-config.ts';
import { withAdditions } from '../provision/ignition/merge.ts';
import { carrierNotice, sizeNotice } from '../provision/ignition/notices.ts';
import { BINARY_PATH } from '../provision/layout.ts';
import { loadBuild } from './builds.ts';
import { addExamples } from './command.ts';
import { carriedConfig } from './ignition-settings.ts';
import { readJsonText } from './input.ts';
import { deliver } from './output.ts';

interface IgnitionOptions {
  source?: string;
  embed?: boolean;
  downloadUnit?: boolean;
  binary?: string;
  installDir: string;
  mode?: Mode;
  config?: string;
  merge?: string;
  format: 'ignition' | 'machineconfig';
  role?: string;
  output?: string;
}

/** Room for a config that already has the binary inside. */
const MERGE_BYTES = 128 * 1024 * 1024;

export function configure(command: Command): void {
  command
    .option('--source <url>', 'where hosts fetch the binary, gzipped if the path ends in .gz; its hash is verified')
    .addOption(new Option('--embed', 'carry the binary inside, gzipped').conflicts(['source', 'downloadUnit']))
    .option('--download-unit', 'fetch --source with a unit, so that a dead URL cannot stop the boot')
    .option('--binary <file>', 'the build that the hosts get, as for another architecture (default: this one)', once)
    .option(
      '--install-dir <dir>',
      'where the binary goes; Flatcar needs /opt/bin',
      plainFolder,
      posix.dirname(BINARY_PATH),
    )
    .addOption(
      new Option('--mode <mode>', "whether a fault holds the kubelet (default: the config's, or report)").choices(
        MODES,
      ),
    )
    .option('--config <file>', "the agent's settings on the hosts")
    .option('--merge <file>', 'add to this Ignition config, such as bootstrap.ign or worker.ign', once)
    .addOption(
      new Option('--format <format>', 'a MachineConfig always uses the download unit')
        .choices(['ignition', 'machineconfig'])
        .default('ignition'),
    )
    .option('--role <pool>', "the MachineConfig's pool, such as worker or master", poolName)
    .option('--output <file>', 'write there, atomically; it may be the file given to --merge');
  const url = 'https://files.example.com/kubelet-preflight.gz';
  addExamples(command, [
    [`kubelet-preflight ignition --source ${url} --mode enforce > preflight.ign`, 'A config of its own.'],
    [
      'kubelet-preflight ignition --embed --merge bootstrap.ign --output bootstrap.ign',
      'Add to a config, with no web server.',
    ],
    [
      `kubelet-preflight ignition --source ${url} --format machineconfig --role worker | oc apply -f -`,
      'For a running cluster.',
    ],
  ]);
}

export async function run(command: Command): Promise<number> {
  const options = command.opts<IgnitionOptions>();
  const { merge, role, output } = options;
  refuseMisfits(options);
  const base: IgnitionConfig =
    merge === undefined
      ? { ignition: { version: SPEC_VERSION } }
      : parseIgnition(merge, readJsonText(merge, MERGE_BYTES));
  const setup: Setup = {
    carrier: carrierOf(routeOf(options), options.source, base.ignition.version),
    config: carriedConfig(options, base),
    binaryPath: posix.join(options.installDir, posix.basename(BINARY_PATH)),
    build: loadBuild(options.binary),
  };
  const config = withAdditions(base, await additionsFor(setup), setup.binaryPath);
  const text = role === undefined ? `${JSON.stringify(config)}\n` : machineConfig(config, role);
  // What was merged may hold keys. A file that exists keeps its mode.
  await deliver(text, output, merge !== undefined && output !== undefined && !existsSync(output) ? 0o600 : undefined);

  const lastNotice =
    role === undefined
      ? sizeNotice(Buffer.byteLength(text))
      : `Applying it reboots each node of the ${role} pool in turn.`;
  for (const notice of [carrierNotice(setup), lastNotice]) if (notice) process.stderr.write(`note: ${notice}\n`);
  return EXIT.ok;
}

function refuseMisfits({ format, role, merge, embed }: IgnitionOptions): void {
  if (format === 'ignition') {
    if (role !== undefined) throw new UsageError('--role goes with --format machineconfig');
    return;
  }
  if (embed)
    throw new UsageError(
      "--embed does not fit a MachineConfig: a pool's whole config must stay under about 1.5 MiB; use --source",
    );
  if (merge !== undefined)
    throw new UsageError('--merge does not go with --format machineconfig: the cluster merges MachineConfigs itself');
  if (role === undefined) throw new UsageError('--format machineconfig needs --role, such as --role worker');
}

function routeOf({ embed, downloadUnit, format }: IgnitionOptions): Carrier['kind'] {
  if (embed) return 'embed';
  return downloadUnit || format === 'machineconfig' ? 'download-unit' : 'fetch';
}

function once(path: string, earlier?: string): string {
  if (earlier !== undefined) throw new InvalidArgumentError('Give it once: each run makes one config.');
  return path;
}

/** It goes into unit files unquoted. */
function plainFolder(path: string): string {
  if (/^\/[\w./-]*$/.test(path)) return path;
  throw new InvalidArgumentError('Give an absolute path made of letters, digits, dots, dashes and underscores.');
}

function poolName(name: string): string {
  if (/^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$/.test(name)) return name;
  throw new InvalidArgumentError("Give a pool's name, such as worker: lower-case letters, digits and dashes.");
}
