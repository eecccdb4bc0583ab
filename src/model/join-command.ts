/** What a `kubeadm join` says, in its flags or its config. */
export interface JoinCommand {
  /** As in https://HOST:PORT. None with a discovery file. */
  server?: string;
  discoveryFile?: string;
  /** Functions, so that no JSON of the settings can hold a token. */
  discoveryToken?(): string;
  bootstrapToken?(): string;
  /** SHA-256 of each pinned CA's public key, in lower-case hex. None if verification is turned off. */
  caHashes: readonly string[];
  nodeName?: string;
  criSocket?: string;
  controlPlane: boolean;
  /** It has patches or flags for the kubelet, which may override the cluster's config. */
  tunesKubelet: boolean;
  /** The names of kubeadm's preflight checks that it is to ignore, in lower case. */
  ignored: readonly string[];
  /** kubeadm takes a proxy from the shell that it is run in. Present if this shell has one. */
  proxy?: { noProxy: string };
}
