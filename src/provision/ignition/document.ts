import * as v from 'valibot';
import { UsageError } from '../../model/errors.ts';
import { fileKind } from '../../model/file-kind.ts';
import { LIMITS } from '../../model/limits.ts';
import { isRecord } from '../../model/yaml.ts';

/** What the OKD installer writes, and every Machine Config Operator since 4.7 accepts. */
export const SPEC_VERSION = '3.2.0';

const text = v.nullish(v.string());
const list = <T extends v.GenericSchema>(item: T): v.NullishSchema<v.ArraySchema<T, undefined>, undefined> =>
  v.nullish(v.array(item));
const resource = v.looseObject({ source: text, compression: text });
const file = v.looseObject({ path: v.string(), contents: v.nullish(resource) });
const unit = v.looseObject({ name: v.string(), dropins: list(v.looseObject({ name: v.string() })) });

/** Only the parts that a merge touches. Everything else passes through unread. */
const schema = v.looseObject({
  ignition: v.looseObject({ version: v.string(), config: v.nullish(v.looseObject({ replace: v.nullish(resource) })) }),
  storage: v.nullish(v.looseObject({ files: list(file), links: list(file), directories: list(file) })),
  systemd: v.nullish(v.looseObject({ units: list(unit) })),
});

export type IgnitionConfig = v.InferOutput<typeof schema>;
export type IgnitionFile = v.InferOutput<typeof file>;
export type IgnitionUnit = v.InferOutput<typeof unit>;

/** Reads a config to add to. No message quotes it, since a bootstrap config holds the cluster's keys. */
export function parseIgnition(path: string, json: string): IgnitionConfig {
  const refuse = (reason: string): never => {
    throw new UsageError(`cannot add to ${path}: ${reason}`);
  };
  let data: unknown;
  try {
    data = JSON.parse(json);
  } catch {
    refuse(otherKind(json) ?? 'it is not valid JSON');
  }
  if (nestsDeeperThan(data, LIMITS.nesting)) refuse(`it is nested more than ${LIMITS.nesting} levels deep`);
  const version = isRecord(data) && isRecord(data.ignition) ? data.ignition.version : undefined;
  if (typeof version !== 'string')
    return refuse(`${otherKind(json) ?? 'it is not an Ignition config'} (it has no ignition.version)`);
  if (/^2\.\d{1,2}\.\d$/.test(version)) {
    refuse(`it is in Ignition spec 2 (${version}), and only spec 3 is supported; OpenShift has used spec 3 since 4.6`);
  }
  if (!/^3\.\d{1,2}\.0(?:-experimental)?$/.test(version))
    refuse('its ignition.version is not one of spec 3, such as 3.2.0');
  const { issues } = v.safeParse(schema, data, { abortEarly: true });
  if (issues) refuse(`${v.getDotPath(issues[0])} is missing, or has the wrong type`);
  // The original, because the schema's output would put its keys in another order.
  const config = data as IgnitionConfig;
  if (config.ignition.config?.replace?.source)
    refuse(
      'Ignition would drop the additions, because of its ignition.config.replace; add to the config that this names',
    );
  return config;
}

const INSTEAD: Readonly<Record<string, string>> = {
  'a Butane file': 'give the Ignition config that butane makes of it',
  'a MachineConfig': 'the cluster merges those itself, so make one of its own with --format machineconfig',
  'an install-config.yaml': 'give bootstrap.ign, which openshift-install create ignition-configs makes of it',
  'an Ignition config in base64': 'decode it first',
};

function otherKind(text: string): string | undefined {
  const kind = fileKind(text);
  if (!kind || kind === 'an Ignition config') return undefined;
  return `it is ${kind}; ${INSTEAD[kind] ?? 'give an Ignition config, such as bootstrap.ign or worker.ign'}`;
}

function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => nestsDeeperThan(child, levels - 1));
}
