export const NO_NETWORK = "Pods that are not on the host's network will not start";

export const STOPS_PODS = {
  stops: 'pods',
  neverHolds: "pods on the host's network start all the same, and an add-on mends the network from such a pod",
} as const;
