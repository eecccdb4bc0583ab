import { chmod, copyFile, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { parseVersion, type Version } from '../../src/model/version.ts';
import { kubeletPrograms } from '../../test/lab/harness/kubelets.ts';

/** One patch of every release that conda-forge has. */
export const REAL_VERSIONS = [
  '1.17.5',
  '1.18.8',
  '1.20.3',
  '1.21.2',
  '1.22.4',
  '1.23.6',
  '1.24.3',
  '1.25.3',
  '1.29.4',
  '1.30.3',
  '1.31.4',
  '1.32.3',
  '1.33.4',
  '1.34.3',
];

export interface Outcome {
  /** It got through parsing and validation. */
  accepted: boolean;
  output: string;
}

export interface RealKubelet {
  version: Version;
  /** A scratch folder that the kubelet can read. */
  folder: string;
  run(...args: string[]): Promise<Outcome>;
  runWithConfig(fields: object): Promise<Outcome>;
}

const NOBODY = ['setpriv', '--reuid=65534', '--regid=65534', '--clear-groups'];
const LAST_WORDS = 'cannot exit on lock file contention: no lock file specified';

/**
 * The kubelet runs as nobody and without a network. --exit-on-lock-contention with no lock file stops it straight
 * after validation, before it looks at the machine.
 */
export async function withRealKubelet<T>(version: string, work: (kubelet: RealKubelet) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'real-kubelet-'));
  const program = join(folder, 'kubelet');
  const fixed = [
    '--exit-on-lock-contention',
    `--cert-dir=${folder}`,
    `--root-dir=${folder}`,
    `--container-runtime-endpoint=unix://${folder}/none.sock`,
  ];
  const run = async (...args: string[]): Promise<Outcome> => {
    const options = {
      all: true,
      reject: false,
      cwd: folder,
      timeout: 60_000,
      env: { KUBELET_CONFIG_DROPIN_DIR_ALPHA: 'on' },
    } as const;
    const { all, timedOut } = await execa('unshare', ['--net', ...NOBODY, program, ...fixed, ...args], options);
    if (timedOut || /^(?:unshare|setpriv):/.test(all))
      throw new Error(`cannot run kubelet ${version}, which needs root: ${all}`);
    return { accepted: all.includes(LAST_WORDS), output: all };
  };
  const runWithConfig = async (fields: object): Promise<Outcome> => {
    const header = { apiVersion: 'kubelet.config.k8s.io/v1beta1', kind: 'KubeletConfiguration' };
    await writeFile(join(folder, 'config.json'), JSON.stringify({ ...header, ...fields }));
    return run('--config=config.json');
  };
  try {
    await chmod(folder, 0o1777);
    await copyFile(join(await kubeletPrograms(version), 'kubelet'), program);
    return await work({ version: parseVersion(version) as Version, folder, run, runWithConfig });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
