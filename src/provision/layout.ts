import { systemdFiles } from '../assets.ts';
import { DEFAULT_CONFIG_FILE, type Mode } from '../model/settings.ts';

/** The path that the files in systemd/ name. On CoreOS it leads into /var, so it is writable and outlives the pivot. */
export const BINARY_PATH = '/usr/local/bin/kubelet-preflight';
/** The first that can be written is taken. /usr/local is read-only on Flatcar, and /opt too on most bootc images. */
export const BINARY_PATHS = [BINARY_PATH, '/opt/bin/kubelet-preflight', '/var/usrlocal/bin/kubelet-preflight'];
export const PACKAGED_BINARY_PATH = '/usr/bin/kubelet-preflight';

export const UNIT_FOLDER = '/etc/systemd/system';
export const PACKAGED_UNIT_FOLDER = '/usr/lib/systemd/system';
export const CONFIG_FILE = DEFAULT_CONFIG_FILE;

export const GATE_UNIT = 'kubelet-preflight.service';
export const GATE_DROP_IN = 'zz-kubelet-preflight.conf';
/** Its name in older installations. */
export const FORMER_DROP_IN = '90-kubelet-preflight.conf';
const EARLY_UNIT = 'kubelet-preflight-early.service';
export const RETRY_UNIT = 'kubelet-preflight-retry.service';
export const TIMER_UNIT = 'kubelet-preflight-recheck.timer';

export interface UnitFile {
  name: string;
  contents: string;
  /** Whether an installation enables it. */
  enabled: boolean;
  /** The units whose `.wants` folders link to it once it is enabled. */
  wantedBy: string[];
}

export interface DropIn {
  /** The unit that it adds to. */
  unit: string;
  name: string;
  contents: string;
}

/** What an installation consists of, apart from the binary itself and the config. */
export interface Installation {
  binaryPath: string;
  units: UnitFile[];
  dropIns: DropIn[];
}

/** `binaryPath` goes into unit files as it is, so it must need no quoting. */
export function installation(binaryPath = BINARY_PATH): Installation {
  const result: Installation = { binaryPath, units: [], dropIns: [] };
  for (const [path, text] of Object.entries(systemdFiles)) {
    // Only Ignition uses these.
    if (path.startsWith('download/')) continue;
    const contents = text.replaceAll(BINARY_PATH, () => binaryPath);
    const [unit = '', name] = path.split('.d/');
    const wantedBy = /^WantedBy=(.*)$/m.exec(text)?.[1]?.split(' ') ?? [];
    if (name) result.dropIns.push({ unit, name, contents });
    else result.units.push({ name: unit, contents, enabled: unit === EARLY_UNIT, wantedBy });
  }
  return result;
}

/** A file with its contents, or a link with its target. */
export type Item = { path: string; contents: string } | { path: string; target: string };

/** The installation as files and links below `folder`. The kubelet's drop-in comes last, as it sets the rest going. */
export function unitItems({ units, dropIns }: Installation, folder = UNIT_FOLDER): Item[] {
  return [
    ...units.map(({ name, contents }) => ({ path: `${folder}/${name}`, contents })),
    ...units
      .filter(({ enabled }) => enabled)
      .flatMap(({ name, wantedBy }) =>
        wantedBy.map((other) => ({ path: `${folder}/${other}.wants/${name}`, target: `${folder}/${name}` })),
      ),
    ...dropIns.map(({ unit, name, contents }) => ({ path: `${folder}/${unit}.d/${name}`, contents })),
  ];
}

/** The config of a new installation. */
export function configText(mode: Mode): string {
  return `# report: the gate only says what it finds. enforce: a fault holds the kubelet until it is fixed.\nmode: ${mode}\n`;
}
