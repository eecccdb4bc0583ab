import { type Fact, type FactContext, optional } from '../../facts/fact.ts';
import { loadableSettings } from '../../facts/kubelet/settings.ts';
import { stage } from '../../facts/kubelet/stage.ts';
import { imageName, urlOfRegistry } from '../../facts/runtime/image-sources.ts';
import { RUNTIMES } from '../../facts/runtime/index.ts';
import type { Pulling } from '../../facts/runtime/runtime.ts';
import { runtime } from '../../facts/runtime/selection.ts';
import { criSocket, statusOfRuntime } from '../../facts/runtime/status.ts';
import { storedImage } from '../../host/probes/cri/status.ts';
import { NotApplicable } from '../../model/errors.ts';
import { place } from '../../model/evidence.ts';
import { type Fix, replaceText, restart } from '../../model/fix.ts';
import type { Problem } from '../../model/problem.ts';
import { listed } from '../../model/text.ts';
import { containerdPauseFix } from '../runtime/containerd/pause-image.ts';
import { imageNameProblem } from '../runtime/image-name.ts';
import { failuresToPull, type Unreachable } from './reach.ts';

const PUBLIC_REGISTRIES = ['registry.k8s.io', 'k8s.gcr.io'];

const KINDS: Readonly<Record<Unreachable['kind'], string>> = {
  name: "its registry's name does not resolve",
  way: 'its registry cannot be reached',
  proxy: 'the proxy does not lead to its registry',
  authority: "its registry's certificate is not trusted",
  certificate: "its registry's certificate is not valid",
  plain: 'its registry speaks plain HTTP',
};

/** Every pod needs the pause image. Where the runtime cannot be asked, only its files are judged. */
export const pauseImageFaults: Fact<Problem[]> = async (context) => {
  const { get } = context;
  const chosen = await get(optional(runtime));
  const fact = chosen && RUNTIMES[chosen.kind].pulling;
  const pulling = fact && (await get(optional(fact)));
  if (!pulling) return [];
  const asked = await get(optional(() => unpullable(context, pulling)));
  return asked ?? (await get(optional(() => pastTheMirror(context, pulling)))) ?? [];
};

async function unpullable(context: FactContext, { pauseImage }: Pulling): Promise<Problem[]> {
  const { host, get } = context;
  const [cri, { kind, unit }, status] = await Promise.all([get(criSocket), get(runtime), get(statusOfRuntime)]);
  const image = status.sandboxImage ?? pauseImage?.value;
  if (!image || imageNameProblem(image)) throw new NotApplicable('the pause image is not known');
  const { stored, others } = await host.probe(storedImage, { ...cri, image });
  if (stored) return [];

  const { title } = RUNTIMES[kind];
  const failures = await failuresToPull(context, image);
  const [first] = failures;
  if (!first) return [];

  const load = `Load ${image} into the runtime from an archive.`;
  const awaitsRestart = pauseImage?.source !== undefined && pauseImage.value !== image;
  const instead = others[0] && !awaitsRestart ? await useImage(context, pauseImage, others[0]) : undefined;
  const fix: Fix = awaitsRestart
    ? { text: `Restart ${title}, whose config names ${pauseImage.value} by now.`, steps: [restart(unit)] }
    : instead
      ? { ...instead, alternatives: [first.fix, load] }
      : { text: first.fix, alternatives: [load] };
  return [
    {
      cause: 'pause-image-pull-fails',
      // Before a node joins, its installer may be about to load the image.
      stops: awaitsRestart || (await get(optional(stage))) === 'not-joined' ? undefined : 'pods',
      basis: 'predicted',
      summary: `the pause image is missing, and ${KINDS[first.kind]}`,
      message: `No pod will start: ${title} lacks its sandbox image ${image}, and cannot pull it, as ${listed([...new Set(failures.map(({ reason }) => reason))])}.`,
      evidence: [pauseImage?.source, ...failures.flatMap(({ evidence }) => evidence)],
      fix,
      transient: true,
      neverHolds: 'a pull that fails may succeed later',
    },
  ];
}

/** kubeadm gives the kubelet the pause image of its imageRepository, and leaves the runtime's as it is. */
async function pastTheMirror(context: FactContext, { pauseImage, sourcesOf }: Pulling): Promise<Problem[]> {
  const flag = (await context.get(loadableSettings)).flag('pod-infra-container-image');
  if (!flag?.source?.path.endsWith('/kubeadm-flags.env') || !pauseImage || imageNameProblem(flag.value)) return [];
  const [own, sites] = [imageName(pauseImage.value), imageName(flag.value)];
  if (!PUBLIC_REGISTRIES.includes(own.registry) || PUBLIC_REGISTRIES.includes(sites.registry)) return [];
  if (sourcesOf(own).some(({ url }) => url !== urlOfRegistry(own.registry))) return [];
  return [
    {
      cause: 'pause-image-bypasses-mirror',
      message: `The kubelet was given ${flag.value}, but it is the runtime that pulls the pause image, and it asks for ${pauseImage.value}. If this host cannot reach ${own.registry}, no pod will start.`,
      evidence: [pauseImage.source, flag.source],
      fix: await useImage(context, pauseImage, flag.value),
    },
  ];
}

async function useImage({ get }: FactContext, current: Pulling['pauseImage'], image: string): Promise<Fix> {
  const { kind, unit } = await get(runtime);
  if (current?.source) {
    return {
      text: `Name ${image} as the pause image in ${place(current.source)}, and restart ${RUNTIMES[kind].title}.`,
      steps: [replaceText(current.source, current.value, image), restart(unit)],
    };
  }
  if (kind === 'containerd') return get(containerdPauseFix(image));
  return { text: `Set pause_image = "${image}" under [crio.image] in /etc/crio/crio.conf.d, and restart CRI-O.` };
}
