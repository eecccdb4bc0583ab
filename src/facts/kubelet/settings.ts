import { Broken, CannotLook, NotApplicable } from '../../model/errors.ts';
import { place, type Sourced } from '../../model/evidence.ts';
import type { Fact } from '../fact.ts';
import { editsFirst } from '../launch/preparations.ts';
import { emptyConfig } from './config-file.ts';
import { gateState } from './gates.ts';
import {
  type ConfigFiles,
  flagPath,
  type KubeletCommand,
  kubeletCommand,
  kubeletConfigFiles,
  lastFlag,
} from './inputs.ts';
import { layerValues, type Setting, type Values } from './values.ts';

export interface KubeletSettings extends KubeletCommand, ConfigFiles, Values {
  configFile?: string;
  rootDir: string;
  /** The last use of a flag, as typed, by its name without dashes. For a flag that has a config field, use `get`. */
  flag(name: string): Setting<string> | undefined;
  /** Whether a feature is on, by its gate or that gate's default. Undefined where the tables cannot tell. */
  gate(name: string): Sourced<boolean> | undefined;
}

/** Flags and files as far as they can be loaded, with defaults for a config that is broken or not yet written. */
export const loadableSettings: Fact<KubeletSettings> = async ({ get }) =>
  settingsFrom(await get(kubeletCommand), await get(kubeletConfigFiles));

/** What the kubelet will really use: defaults, then --config, then --config-dir, then flags. */
export const kubeletSettings: Fact<KubeletSettings> = async ({ get }) => {
  const settings = await get(loadableSettings);
  if (settings.awaited) throw new NotApplicable(`the node has not joined, so ${settings.awaited} is not written yet`);
  const unloadable = settings.files.find((file) => file.fault);
  if (unloadable) throw new Broken('kubelet-config', `the kubelet cannot load ${unloadable.path}`);
  for (const { path } of settings.files) {
    const editor = editsFirst(settings.launch, path);
    if (editor) throw new CannotLook(`${place(editor.source)} changes ${path} as the kubelet starts`);
  }
  return settings;
};

function settingsFrom(command: KubeletCommand, config: ConfigFiles): KubeletSettings {
  const { version } = command;
  const files = config.awaited ? [emptyConfig(config.awaited, false), ...config.files] : config.files;
  const values = layerValues(command, files, version, config.awaitedDropIn);
  const settings: KubeletSettings = {
    ...command,
    ...config,
    ...values,
    configFile: flagPath(command, 'config'),
    get rootDir() {
      return flagPath(command, 'root-dir') ?? '/var/lib/kubelet';
    },
    gate: (name) => gateState(name, values.map('featureGates'), version, command.openshift),
    flag(name) {
      const flag = lastFlag(command, name);
      return flag?.value === undefined
        ? undefined
        : { name: `--${name}`, value: flag.text ?? 'true', source: flag.source };
    },
  };
  return settings;
}
