import type { Lifetime } from './releases.ts';

export interface GateDependency extends Lifetime {
  gate: string;
  needs: string;
}

/** The kubelet exits when `gate` is on and `needs` is off. Needs that are locked on are left out. */
export const GATE_DEPENDENCIES: readonly GateDependency[] = [
  { gate: 'ClusterTrustBundleProjection', needs: 'ClusterTrustBundle', since: 35 },
  { gate: 'CompositePodGroup', needs: 'GenericWorkload', since: 37 },
  { gate: 'CompositePodGroup', needs: 'TopologyAwareWorkloadScheduling', since: 37 },
  { gate: 'DRADeviceBindingConditions', needs: 'DRAResourceClaimDeviceStatus', since: 35 },
  { gate: 'DRADeviceCompatibilityGroups', needs: 'DRAPartitionableDevices', since: 37 },
  { gate: 'DRADeviceTaintRules', needs: 'DRADeviceTaints', since: 35 },
  { gate: 'DRAFractionalCapacityRange', needs: 'DRAConsumableCapacity', since: 37 },
  { gate: 'DRAPartitionableDevicesType', needs: 'DRAPartitionableDevices', since: 37 },
  { gate: 'DRAPartitionableDevicesType', needs: 'DRAResourcePoolStatus', since: 37 },
  { gate: 'DRAResourceClaimGranularStatusAuthorization', needs: 'DRAResourceClaimDeviceStatus', since: 36 },
  { gate: 'DRAWorkloadResourceClaims', needs: 'GenericWorkload', since: 36 },
  { gate: 'DeclarativeValidationTakeover', needs: 'DeclarativeValidation', since: 35 },
  { gate: 'ExtendWebSocketsToKubelet', needs: 'NodeDeclaredFeatures', since: 36 },
  { gate: 'GangScheduling', needs: 'GenericWorkload', since: 35, removed: 37 },
  { gate: 'GracefulNodeShutdownBasedOnPodPriority', needs: 'GracefulNodeShutdown', since: 35 },
  { gate: 'InPlacePodLevelResourcesVerticalScaling', needs: 'NodeDeclaredFeatures', since: 35 },
  { gate: 'InPlacePodLevelResourcesVerticalScaling', needs: 'PodLevelResources', since: 35 },
  { gate: 'InPlacePodVerticalScalingInitContainers', needs: 'NodeDeclaredFeatures', since: 36 },
  { gate: 'MatchLabelKeysInPodTopologySpreadSelectorMerge', needs: 'MatchLabelKeysInPodTopologySpread', since: 35 },
  { gate: 'NodeControllerLeaseCircuitBreaker', needs: 'AtomicFIFO', since: 37 },
  { gate: 'PodGroupPreemptionPolicy', needs: 'GenericWorkload', since: 37 },
  { gate: 'PodLevelResourceManagers', needs: 'PodLevelResources', since: 36 },
  { gate: 'PodLevelResourcesFixDefaulting', needs: 'PodLevelResources', since: 37 },
  { gate: 'PodLevelResourcesFixKubeletQOSClass', needs: 'PodLevelResources', since: 37 },
  { gate: 'ProcMountType', needs: 'UserNamespacesSupport', since: 35 },
  { gate: 'ResourceHealthStatusMessage', needs: 'ResourceHealthStatus', since: 36 },
  { gate: 'RestartAllContainersOnContainerExits', needs: 'ContainerRestartRules', since: 35 },
  { gate: 'RestartAllContainersOnContainerExits', needs: 'NodeDeclaredFeatures', since: 35 },
  { gate: 'StaleControllerConsistencyDaemonSet', needs: 'AtomicFIFO', since: 36 },
  { gate: 'StaleControllerConsistencyHPA', needs: 'AtomicFIFO', since: 37 },
  { gate: 'StaleControllerConsistencyJob', needs: 'AtomicFIFO', since: 36 },
  { gate: 'StaleControllerConsistencyReplicaSet', needs: 'AtomicFIFO', since: 36 },
  { gate: 'StaleControllerConsistencyStatefulSet', needs: 'AtomicFIFO', since: 36 },
  { gate: 'StorageVersionAPI', needs: 'APIServerIdentity', since: 35 },
  { gate: 'TopologyAwareWorkloadScheduling', needs: 'GenericWorkload', since: 36 },
  { gate: 'UnknownVersionInteroperabilityProxy', needs: 'APIServerIdentity', since: 35 },
  { gate: 'UserNamespacesHostNetworkSupport', needs: 'NodeDeclaredFeatures', since: 36 },
  { gate: 'UserNamespacesHostNetworkSupport', needs: 'UserNamespacesSupport', since: 35 },
  { gate: 'WindowsGracefulNodeShutdown', needs: 'GracefulNodeShutdown', since: 35 },
  { gate: 'WorkloadAwarePreemption', needs: 'GangScheduling', since: 36, removed: 37 },
  { gate: 'WorkloadWithJob', needs: 'GenericWorkload', since: 36 },
];
