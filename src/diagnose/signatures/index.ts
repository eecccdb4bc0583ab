import type { Signature } from '../signature.ts';
import { BOOTSTRAP_FAULTS } from './bootstrap.ts';
import { CLUSTER_FAULTS } from './cluster.ts';
import { CONTROL_PLANE_FAULTS } from './control-plane.ts';
import { OUTPUT, UNKNOWN_ERRORS } from './errors.ts';
import { ECHOES, HARMLESS, LOOK_ALIKES, RESTARTS } from './harmless.ts';
import { HOST_FAULTS } from './host.ts';
import { KUBEADM_FAULTS, KUBEADM_GIVES_UP } from './kubeadm.ts';
import { KUBELET_FAULTS } from './kubelet/index.ts';
import { MILESTONES } from './milestones.ts';
import { OS_FAULTS } from './os.ts';
import { POD_FAULTS } from './pods.ts';
import { RUNTIME_FAULTS } from './runtime.ts';

/** A line belongs to the first signature that it matches, so the particular comes before the general. */
export const SIGNATURES: readonly Signature[] = [
  ...LOOK_ALIKES,
  ...OS_FAULTS,
  ...HOST_FAULTS,
  ...CONTROL_PLANE_FAULTS,
  ...RUNTIME_FAULTS,
  ...KUBEADM_FAULTS,
  ...KUBELET_FAULTS,
  ...POD_FAULTS,
  ...BOOTSTRAP_FAULTS,
  ...CLUSTER_FAULTS,
  ...KUBEADM_GIVES_UP,
  ...MILESTONES,
  ...RESTARTS,
  ...HARMLESS,
  ...ECHOES,
  ...UNKNOWN_ERRORS,
  ...OUTPUT,
];
