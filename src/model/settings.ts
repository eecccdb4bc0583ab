import type { JoinCommand } from './join-command.ts';
import type { Versions } from './version.ts';

export const MODES = ['report', 'enforce'] as const;
export type Mode = (typeof MODES)[number];

/** The agent's own settings: its config file, overridden by flags. */
export interface Settings {
  mode: Mode;
  binDir?: string;
  apiServer?: string;
  checksDir?: string;
  /** The absolute path of an install-config.yaml or master.ign, which turns the run into a check of that plan. */
  installConfig?: string;
  /** The `kubeadm join` that is to be judged. */
  join?: JoinCommand;
  /** Run one pod through the runtime. `check` takes it from its flag alone. */
  trial: boolean;
  /** Empty means every check. */
  only: readonly string[];
  skip: readonly string[];
  /** Checks whose failures are lowered to warnings. */
  warnOnly: readonly string[];
  pluginsMayHold: readonly string[];
  /** The gate also tries a pod in `report` mode. */
  trialInReportMode: boolean;
  /** A refused trial pod holds the kubelet, even if nothing predicted it. */
  trialMayHold: boolean;
  extraPrograms: readonly string[];
  extraDnsNames: readonly string[];
  assume: Versions;
  /** What is installed, whatever the host tells. */
  installed: Versions;
  /** An assumed version that is not the installed one stands for an upgrade. For the gate it never does. */
  previewsUpgrade: boolean;
  /** In milliseconds. */
  timeouts: { check: number; run: number; dns: number };
}

export const DEFAULT_SETTINGS: Settings = {
  mode: 'report',
  trial: false,
  only: [],
  skip: [],
  warnOnly: [],
  pluginsMayHold: [],
  trialInReportMode: false,
  trialMayHold: false,
  extraPrograms: [],
  extraDnsNames: [],
  assume: {},
  installed: {},
  previewsUpgrade: false,
  timeouts: { check: 10_000, run: 15_000, dns: 2000 },
};

export const DEFAULT_CONFIG_FILE = '/etc/kubelet-preflight/config.yaml';
export const DEFAULT_CHECKS_DIR = '/etc/kubelet-preflight/checks.d';
