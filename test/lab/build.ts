// Fills the lab's cache with all that its tests would otherwise build as they come to it, one thing at a time.
import pLimit from 'p-limit';
import { clusterPrograms } from './cluster/programs.ts';
import { unpackedPackage } from './fleet/unpacked.ts';
import { unpacked } from './harness/debian.ts';
import { guestRoot, vmImage } from './harness/image.ts';
import { ostreeRepository } from './harness/ostree.ts';
import { SUITES } from './runtime/packages.ts';
import { COREOS_LIKE_POLICY, DEBIAN_POLICY } from './selinux/images.ts';

const BUILDS = [
  () => guestRoot(),
  () => guestRoot('trixie'),
  ...SUITES.flatMap((suite) => ['containerd', 'docker.io'].map((name) => () => unpacked(suite, name))),
  ...['ignition', 'prometheus'].map((name) => () => unpackedPackage(name)),
  ostreeRepository,
  clusterPrograms,
  ...[DEBIAN_POLICY, COREOS_LIKE_POLICY, undefined].map((variant) => () => vmImage(variant)),
];

// A build that fails does not cut the others short. The test that needs it tries again, and fails if that does.
const limit = pLimit(3);
await Promise.all(BUILDS.map((build) => limit(build).catch((error) => console.error(`# lab: ${error}`))));
