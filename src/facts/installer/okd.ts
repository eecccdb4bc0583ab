import { changeIn, type Installer, type OwnedFiles, ownFlags } from './installer.ts';

const MARKERS = [
  '/usr/local/bin/bootkube.sh',
  '/usr/local/bin/release-image-download.sh',
  '/etc/systemd/system/bootkube.service',
  '/etc/machine-config-daemon',
  '/etc/systemd/system/machine-config-daemon-firstboot.service',
  '/etc/ignition-machine-config-encapsulated.json',
];

function managed(paths: RegExp, resource: string): OwnedFiles {
  return {
    paths,
    rewritten: 'with each new MachineConfig',
    permanent: changeIn(resource),
    byHand: 'A change by hand marks the node Degraded, and holds back its updates, until the two agree.',
  };
}

export const okd: Installer = {
  name: 'The Machine Config Operator',
  isPresent: ({ mentions, has }) => mentions('openshift.io') || MARKERS.some(has),
  readOnly: /^\/usr\/(?!local\/)/,
  recovery: {
    config: 'Restore it from another node of the same pool.',
    credentials: () =>
      "restore /etc/kubernetes/kubeconfig from a healthy node, restart the kubelet, and approve this node's request with oc adm certificate approve",
  },
  upgrading: {
    by: 'the Machine Config Operator',
    provided: 'Upgrade the cluster as a whole, with oc adm upgrade.',
    // Workers in a paused pool may sit out one release.
    mostMinors: 2,
    prevents: { 'runtime-version-skew': 'upgrades CRI-O with the kubelet' },
  },
  owns: [
    managed(/^\/etc\/crio\/crio\.conf\.d\/\d\d-ctrcfg-/, "the ContainerRuntimeConfig of this node's pool"),
    managed(
      /^\/etc\/mco\/proxy\.env$|\.service\.d\/10-(?:mco-)?default-env\.conf$|\/system\.conf\.d\/10-default-env\.conf$/,
      "noProxy of the cluster's Proxy resource, or before the install of install-config.yaml",
    ),
    managed(/^\/var\/lib\/kubelet\/config\.json$/, 'the secret pull-secret in the namespace openshift-config'),
    {
      paths: /^\/root\/\.docker\/config\.json$/,
      permanent: () =>
        'correct pullSecret in install-config.yaml too and make new Ignition configs, as the masters get the same secret',
    },
    {
      ...managed(/^\/etc\/kubernetes\/kubelet\.conf$/, "the KubeletConfig resource of this node's pool"),
      // A KubeletConfig may not set gates, so they are all the release's.
      atUpgrade: { 'kubelet.featureGates': 'always' },
    },
    {
      ...managed(/^\/etc\/systemd\/system\/kubelet\.service$/, 'the MachineConfig that writes this file'),
      atUpgrade: ownFlags('container-runtime', 'pod-infra-container-image', 'cloud-provider', 'cloud-config'),
    },
    managed(
      /^\/etc\/(?:crio\/crio\.conf\.d\/0|containers\/(?:(?:registries|storage)\.conf|policy\.json)$|node-sizing-enabled|systemd\/system\/kubelet\.service\.d\/(?:01-kubens|10-mco-))/,
      'the MachineConfig that writes this file',
    ),
    { paths: /^\/etc\/sysctl\.(?:d\/|conf$)/, permanent: changeIn("a MachineConfig for this node's pool") },
    {
      paths: /^\/etc\/node-sizing\.env$/,
      rewritten: 'at each boot',
      permanent: changeIn("the KubeletConfig resource of this node's pool"),
    },
    {
      paths:
        /^\/etc\/(?:systemd\/system\/(?:kubelet|crio)\.service\.d|crio|containers|nmstate|ovnk)\/|^\/etc\/default\/nodeip-configuration$/,
      permanent: () =>
        'see whether a MachineConfig writes this file (oc get machineconfig -o yaml), and if so change it there',
      byHand: 'If one does, a change by hand marks the node Degraded.',
    },
  ],
};
