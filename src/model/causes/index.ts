import { CLUSTER_CAUSES } from './cluster.ts';
import { CONTROL_PLANE_CAUSES } from './control-plane.ts';
import { KUBELET_CAUSES } from './kubelet.ts';
import { LOG_CAUSES } from './logs.ts';
import { OKD_CAUSES } from './okd.ts';
import { RUNTIME_CAUSES } from './runtime.ts';
import { SYSTEM_CAUSES } from './system.ts';
import { UNIT_CAUSES } from './units.ts';

/** Every cause, by its id. Ids are public: one is never renamed, and never equals a check's id. */
export const CAUSES = {
  ...UNIT_CAUSES,
  ...KUBELET_CAUSES,
  ...RUNTIME_CAUSES,
  ...SYSTEM_CAUSES,
  ...CLUSTER_CAUSES,
  ...CONTROL_PLANE_CAUSES,
  ...OKD_CAUSES,
  ...LOG_CAUSES,
};

export type CauseId = keyof typeof CAUSES;
