import { posix } from 'node:path';
import type { Evidence } from '../../model/evidence.ts';
import { type Fact, optional } from '../fact.ts';
import { startupOf } from '../launch/startup.ts';
import { programFinder } from '../programs/finder.ts';

/** Whether the program that kubelet.service runs in the end, which only the OS image can bring, is there. */
export interface ImageKubelet {
  /** Absent where /usr was not captured. */
  present?: boolean;
  program: string;
  /** The line that runs it. */
  source?: Evidence;
  /** The kubelet or CRI-O lies in /usr/bin, as on no plain boot image. */
  hasNodePackages: boolean;
}

const KUBELETS = ['kubelet', 'hyperkube'];

export const imageKubelet: Fact<ImageKubelet> = async ({ get }) => {
  const [startup, finder] = await Promise.all([get(optional(startupOf('kubelet.service'))), get(programFinder)]);
  const packaged = ['/usr/bin/kubelet', '/usr/bin/crio'].map((path) => finder.find(path));
  const hasNodePackages = packaged.some(({ realPath }) => realPath !== undefined);
  const named = (startup?.programs ?? []).filter(({ program }) => KUBELETS.includes(posix.basename(program.name)));
  // Behind a wrapper that could not be followed, the package's own path is the best evidence.
  const candidates = named.length > 0 ? named : [{ program: finder.find('/usr/bin/kubelet'), source: undefined }];
  const absent = candidates.find(({ program }) => program.fault?.kind === 'missing' || program.gap);
  const { program, source } = absent ?? candidates[0] ?? {};
  return {
    present: program?.gap ? undefined : !absent,
    program: program?.path ?? `/usr/bin/${program?.name}`,
    source,
    hasNodePackages,
  };
};
