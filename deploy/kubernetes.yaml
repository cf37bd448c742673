# Three replicas of a job, of which one runs at a time. Put in an image that has both your
# program and primus, and the program's command line after "--". Then:
#
#   kubectl apply --namespace NAMESPACE -f kubernetes.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: scheduler
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: scheduler-election
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [scheduler]
    verbs: [get, watch, update]
  # Kubernetes cannot limit creating to one name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: scheduler-election
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: scheduler-election
subjects:
  - kind: ServiceAccount
    name: scheduler
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: scheduler
spec:
  replicas: 3
  selector:
    matchLabels:
      app: scheduler
  template:
    metadata:
      labels:
        app: scheduler
    spec:
      serviceAccountName: scheduler
      # Longer than --grace, so that the Lease is released and a successor starts at once.
      terminationGracePeriodSeconds: 30
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app: scheduler
      containers:
        - name: scheduler
          image: example.com/scheduler:1.0
          command:
            - primus
            - run
            - --store=kubernetes://$(POD_NAMESPACE)
            - --election=scheduler
            - --http=:7401
            - --
            - /usr/local/bin/scheduler
          env:
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
          ports:
            - name: primus
              containerPort: 7401
          # A standby is ready too. Probing /leader would stall every rolling update.
          readinessProbe:
            httpGet:
              path: /healthz
              port: primus
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
            runAsNonRoot: true
            runAsUser: 65532
            seccompProfile:
              type: RuntimeDefault
