import { type Digest, exists } from '../../host/host.ts';
import type { Sourced } from '../../model/evidence.ts';
import { locator } from '../../model/evidence.ts';
import { parseVersion, type Version } from '../../model/version.ts';
import { type Fact, optional } from '../fact.ts';
import { kubeletSettings } from '../kubelet/settings.ts';
import { kubeletLogin } from './kubelet-login.ts';
import { VERSION } from './questions.ts';

/** A digest, since a manifest may hold secrets. */
const imageTag: Digest<string, Sourced<string> | undefined> = {
  id: 'api-server-image-tag',
  compute(files, path) {
    const text = files.read(path).text ?? '';
    const match = /^[ \t-]{0,80}"?image"?: *["']?[\w.:/-]{0,300}kube-apiserver[\w-]{0,20}:(v1\.\d+\.\d+)/m.exec(text);
    return match?.[1] ? { value: match[1], source: { path, line: locator(path, text)(match.index).line } } : undefined;
  },
};

const askedVersion: Fact<Sourced<string> | undefined> = async ({ get }) => {
  const { ask, state } = await get(kubeletLogin);
  const { value } = await ask(VERSION);
  return value ? { value, source: state.kubeconfig.server?.source } : undefined;
};

const ownPodVersion: Fact<Sourced<string> | undefined> = async ({ host, get }) => {
  const directory = (await get(kubeletSettings)).get<string | undefined>('staticPodPath').value;
  const path = `${directory}/kube-apiserver.yaml`;
  return directory && exists(host, path) ? host.digest(imageTag, path) : undefined;
};

/** What the API server says, or else what this node's own static pod of it will run. */
export const serverVersion: Fact<Sourced<Version> | undefined> = async ({ get }) => {
  const found = (await get(optional(askedVersion))) ?? (await get(optional(ownPodVersion)));
  const value = found && parseVersion(found.value);
  return value && { value, source: found?.source };
};
