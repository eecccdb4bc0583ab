import { posix } from 'node:path';
import { CannotLook } from '../../model/errors.ts';
import { type Evidence, place } from '../../model/evidence.ts';
import type { Fact } from '../fact.ts';
import { kubeletLaunch } from '../kubelet/launch.ts';
import { flagValues, isOpaque } from '../syntax/argument.ts';
import { type Flaw, reasonToBootstrap } from './flaws.ts';
import { type Kubeconfig, kubeconfigFile } from './kubeconfig.ts';

export type NamedKubeconfig = Kubeconfig & { flag: Evidence };

export interface Kubeconfigs {
  /** None for a standalone kubelet. */
  own?: NamedKubeconfig;
  bootstrap?: NamedKubeconfig;
  /** Why the kubelet will turn to the bootstrap kubeconfig. */
  setAside?: Flaw;
  /** The one whose server the kubelet will talk to. */
  active?: NamedKubeconfig;
}

export const kubeconfigs: Fact<Kubeconfigs> = async ({ host, get }) => {
  const { args, workingDirectory } = await get(kubeletLaunch);
  const named = (...names: string[]): NamedKubeconfig | undefined => {
    const argument = flagValues(args, ...names).at(-1);
    if (!argument?.value) return undefined;
    if (isOpaque(argument.value)) throw new CannotLook(`${names[0]} is set at run time (${place(argument.source)})`);
    return { ...host.digest(kubeconfigFile, posix.resolve(workingDirectory, argument.value)), flag: argument.source };
  };
  const own = named('--kubeconfig');
  if (!own) return {};
  const bootstrap = named('--bootstrap-kubeconfig', '--bootstrap_kubeconfig', '--experimental-bootstrap-kubeconfig');
  const setAside = bootstrap && reasonToBootstrap(own, host.now());
  return { own, bootstrap, setAside, active: setAside && bootstrap?.server ? bootstrap : own };
};
