import type { Cause } from './cause.ts';

const REPROVISION = 'Reprovision the host from the image that `openshift-install coreos print-stream-json` names.';

export const OKD_CAUSES = {
  'boot-image-foreign-ref': {
    check: 'boot-image',
    summary: 'the boot image brings a container ref of its own, as Fedora CoreOS does',
    fix: REPROVISION,
  },
  'boot-image-package-conflict': {
    check: 'boot-image',
    summary: "rpm-ostree cannot layer the release's packages over this boot image",
    fix: REPROVISION,
  },
  'boot-image-podman-broken': {
    check: 'boot-image',
    summary: "the boot image's podman cannot copy the OS image out of its container",
    fix: 'Reprovision the host from Fedora CoreOS 33.20210217.3.0, or install a later release.',
  },
  'boot-image-too-new': {
    check: 'boot-image',
    summary: "the release's fsck refuses a file system that the boot image made",
    fix: 'Reprovision from the older image that `openshift-install coreos print-stream-json` names.',
  },
  'boot-image-too-old': {
    check: 'boot-image',
    summary: "the boot image's rpm-ostree is too old for the release's OS image",
    fix: REPROVISION,
  },
  'boot-image-wrong': {
    check: 'boot-image',
    summary: 'the boot image does not work with this release',
    fix: REPROVISION,
  },
  'ignition-version-unknown': {
    check: 'boot-image',
    summary: "the boot image's Ignition does not know the config's version",
    fix: 'Boot the image that `openshift-install coreos print-stream-json` names, or write the config for an older spec.',
  },
  'live-iso-booted': {
    check: 'boot-image',
    summary: 'the OS cannot be updated, as when the host runs from a live ISO',
    fix: 'Install the host to its disk (coreos-installer install, with the Ignition config), take the ISO out, and boot from the disk.',
  },
  'live-iso-over-installed-disk': {
    check: 'boot-image',
    summary: "the host runs the installer's live system, though a disk holds CoreOS",
    fix: 'If this install wrote that disk, take the ISO out or put the disk first in the boot order, and reboot. If the disk is left from an earlier one, go on.',
  },
  'bootkube-image-fails': {
    check: 'bootstrap-progress',
    summary: 'bootkube cannot run an image of the release',
    fix: 'Run the image with podman on the bootstrap host, and remove the cause of its error. bootkube.service tries again by itself.',
  },
  'bootstrap-service-fails': {
    check: 'bootstrap-progress',
    summary: 'a service of the bootstrap host fails',
    fix: 'Read journalctl -b -u crio-configure.service -u bootkube.service on the host.',
  },
  'config-server-not-ready': {
    check: 'bootstrap-progress',
    summary: 'the config server does not serve this host yet',
    fix: 'A worker gets its config only once the bootstrap is complete. Wait, then take the bootstrap host out of the load balancer.',
  },
  'installer-manifest-invalid': {
    check: 'bootstrap-progress',
    summary: "a manifest in the installer's directory does not parse",
    fix: 'Correct the manifest that the error names, make the Ignition configs again, and reprovision the bootstrap host.',
  },
  'config-server-untrusted': {
    check: 'ignition-certificates',
    summary: "Ignition does not trust the config server's certificate",
    fix: 'In a running cluster the signer may have been rotated: fetch the config anew (oc extract -n openshift-machine-api secret/worker-user-data-managed --keys=userData --to=-). During an install, master.ign and bootstrap.ign must come from the same run of the installer: if they do not, make the Ignition configs again in an empty directory, and reprovision every host. A load balancer must pass port 22623 through as plain TCP.',
  },
  'ignition-certificates-ending': {
    check: 'ignition-certificates',
    summary: "the Ignition config's certificates expire within two hours",
    fix: 'Boot the masters now, or make the Ignition configs again in an empty directory.',
  },
  'ignition-certificates-expired': {
    check: 'ignition-certificates',
    summary: "the bootstrap's certificates have expired, or the clock is wrong",
    fix: "Correct the host's clock (its hardware clock, in UTC). If it is right, the Ignition configs are more than 24 hours old: make them again in an empty directory, and reprovision every host.",
  },
  'config-server-certificate-wrong-name': {
    check: 'ignition-certificates',
    summary: "the config server's certificate does not carry the name that Ignition asks for",
    fix: 'Point the Ignition config at api-int, or at an address that the certificate has. If it has no subject alternative name, as in a cluster that was installed before 4.6, renew it: oc adm ocp-certificates regenerate-machine-config-server-serving-cert, then update-ignition-ca-bundle-for-machine-config-server, and fetch worker.ign anew.',
  },
  'nmstate-file-ignored': {
    check: 'node-network',
    summary: 'an nmstate file has a name that is not looked for',
    fix: "Name it after the host's short name, or cluster, with .yml.",
  },
  'nmstate-file-invalid': {
    check: 'node-network',
    summary: 'an nmstate file is not valid YAML',
    fix: 'Correct the file, try it with nmstatectl gc, and reboot.',
  },
  'nmstate-lacks-bridge': {
    check: 'node-network',
    summary: 'nmstate takes over from configure-ovs.sh, and does not define br-ex',
    fix: "Define br-ex in the host's file in /etc/nmstate/openshift. To leave the bridge to configure-ovs.sh instead, remove that file and /etc/nmstate/openshift/applied. Then reboot.",
  },
  'node-ip-awaited': {
    check: 'node-network',
    summary: 'wait-for-node-ip.service waits for an address that the host does not have',
    fix: 'Give br-ex that address in the nmstate file (under DHCP, with copy-mac-from), and reboot. If the address was meant to change, a reboot alone chooses it anew.',
  },
  'node-ip-hint-ignored': {
    check: 'node-network',
    summary: "the hint for the node's address is not read",
    fix: 'Write it as NODEIP_HINT=ADDRESS in /etc/default/nodeip-configuration, and reboot.',
  },
  'node-ip-hint-invalid': {
    check: 'node-network',
    summary: "the hint for the node's address is not an IP address",
    fix: "Set NODEIP_HINT in /etc/default/nodeip-configuration to one address in the node's subnet, and reboot.",
  },
  'ovs-profile-stale': {
    check: 'node-network',
    summary: 'a profile of br-ex is saved under /etc',
    fix: 'Move the profile out of /etc/NetworkManager/system-connections, and reboot.',
  },
  'ovs-uplink-unknown': {
    check: 'node-network',
    summary: 'a file of /etc/ovnk names no interface of this host',
    fix: "Write the interface's name in that file, or remove it. Then reboot.",
  },
  'apps-name-unknown': {
    check: 'plan-dns',
    summary: "DNS has no record of the cluster's *.apps",
    fix: 'Add a wildcard record for *.apps that points at the ingress load balancer.',
  },
  'dns-record-wrong': {
    check: 'plan-dns',
    summary: 'a record of the cluster may hold a wrong address',
    fix: 'Give the record the same, right address on every name server.',
  },
  'trust-bundle-empty': {
    check: 'plan-mirrors',
    summary: 'additionalTrustBundle holds no certificate',
    fix: 'Write it as a literal block (additionalTrustBundle: |), with every line of the PEM file indented alike.',
  },
  'api-unhealthy': {
    check: 'plan-ports',
    summary: "the planned cluster's server answers, and is not healthy",
    fix: 'Wait if the bootstrap has just started. Otherwise run kubelet-preflight on the bootstrap host.',
  },
  'reverse-record-missing': {
    check: 'plan-reverse-dns',
    summary: 'an address of the cluster has no reverse record',
    fix: 'Add a PTR record for the addresses of api and api-int, and one for each node.',
  },
  'dns-wildcard': {
    check: 'plan-wildcard',
    summary: "a wildcard covers the cluster's domain",
    fix: 'Keep the wildcard to *.apps, and give api, api-int and each node a record of its own.',
  },
  'pull-secret-invalid': {
    check: 'pull-secret',
    summary: 'the pull secret is not valid JSON with base64 credentials',
    fix: 'Correct the pull secret, on this host and where it came from.',
  },
  'registry-login-missing': {
    check: 'pull-secret',
    summary: 'the pull secret has no login for a registry that needs one',
    fix: 'Put a login for that registry in the pull secret.',
  },
  'registry-login-refused': {
    check: 'pull-secret',
    summary: 'the registry refuses the credentials',
    fix: 'Put a current login for that registry in the pull secret.',
  },
  'bootkube-dependency-failed': {
    check: 'release-pivot',
    summary: 'bootkube cannot start, because a service before it failed',
    fix: 'Read journalctl -u release-image -u release-image-pivot -u crio-configure, or run kubelet-preflight on the host.',
  },
  'first-boot-update-fails': {
    check: 'release-pivot',
    summary: "the node's first-boot update fails",
    fix: 'Remove the cause of the error in journalctl -u machine-config-daemon-firstboot.service. If the unit has ended, reboot. If a MachineConfig is at fault, correct it and provision the node again.',
  },
  'image-wrong-architecture': {
    check: 'release-pivot',
    summary: 'the image is built for another architecture',
    fix: "Use the release, installer and images that are built for this host's architecture.",
  },
  'os-image-differs': {
    check: 'release-pivot',
    summary: 'the node has booted another OS image than its machine config names',
    fix: 'Read rpm-ostree status and journalctl -u ostree-finalize-staged.service. To have the daemon apply its config again, which reboots the node, create /run/machine-config-daemon-force.',
  },
  'pivot-failed': {
    check: 'release-pivot',
    summary: "the pivot to the release's OS image failed",
    fix: "Read the failed unit's journal from the first boot on, and remove the cause. Then reboot. On a bootstrap host, first delete /opt/openshift/.pivot-done.",
  },
  'pivot-not-done': {
    check: 'release-pivot',
    summary: "the host has not pivoted to the release's OS image",
    fix: "The kubelet, CRI-O and oc come with the release's OS image. Read the journal of release-image, release-image-pivot, node-image-pull or machine-config-daemon-firstboot from the first boot on. On a bootstrap host, a reboot tries again only once /opt/openshift/.pivot-done is deleted.",
  },
  'pivot-rebase-failed': {
    check: 'release-pivot',
    summary: "the rebase to the release's OS image failed",
    fix: "Remove the cause of rpm-ostree's error.",
  },
  'release-installer-mismatch': {
    check: 'release-pivot',
    summary: 'the release lacks an image that this installer asks for',
    fix: 'Extract the installer from the same release (oc adm release extract --tools), and make new Ignition configs.',
  },
  'release-pull-fails': {
    check: 'release-pivot',
    summary: "the release's image cannot be pulled",
    fix: 'Try the same pull with podman, as root on that host, and remove the cause of its error. The pull is retried by itself.',
  },
} as const satisfies Record<string, Cause>;
