import { parseDocument } from 'yaml';
import { builtInChecks } from '../../checks/index.ts';
import { parseConfig, plainSpaces } from '../config/parse.ts';
import { UsageError } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';
import { DEFAULT_SETTINGS, type Mode } from '../model/settings.ts';
import { likelyMeant } from '../model/text.ts';
import type { IgnitionConfig } from '../provision/ignition/document.ts';
import { inlineText } from '../provision/ignition/inline-file.ts';
import { CONFIG_FILE, configText } from '../provision/layout.ts';
import { readInputText } from './input.ts';

/** The agent's config for the new host: `--config`, or else the one in `base`, with `--mode` laid over it. */
export function carriedConfig(
  { config, mode }: { config?: string; mode?: Mode },
  base: IgnitionConfig,
): string | undefined {
  if (config !== undefined) return validated(config, readInputText(config, LIMITS.yamlBytes), mode);
  const earlier = base.storage?.files?.find(({ path }) => path === CONFIG_FILE);
  if (!earlier) return configText(mode ?? DEFAULT_SETTINGS.mode);
  if (mode === undefined) return undefined;
  const text = inlineText(earlier);
  if (text === undefined)
    throw new UsageError(`the config fetches ${CONFIG_FILE} from a URL: set the mode there, or add --config`);
  return validated(CONFIG_FILE, text, mode);
}

/** A slip is refused now. On the host it would turn the gate off. */
function validated(path: string, text: string, mode?: Mode): string {
  const { settings, verifyIds } = parseConfig(path, text);
  const ids = builtInChecks.map(({ id }) => id);
  // The host's plugins cannot be seen from here. An id that is like no built-in one is taken for a plugin's.
  const plugins = [...settings.skip, ...settings.warnOnly].filter((id) => !likelyMeant(id, ids));
  verifyIds([...ids, ...plugins, ...settings.pluginsMayHold]);
  if (mode === undefined || mode === settings.mode) return text;
  const document = parseDocument(plainSpaces(text));
  if (document.toJS() === null) return configText(mode);
  document.set('mode', mode);
  return document.toString();
}
