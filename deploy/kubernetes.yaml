# Three daemons behind one address. They need a PostgreSQL, the Secret `worldgen` and the ConfigMap `worldgen-world`:
# docs/postgresql.md says how to make those.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worldgen
spec:
  replicas: 3
  minReadySeconds: 10
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app: worldgen}
  template:
    metadata:
      labels: {app: worldgen}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # they would be named WORLDGEN_*
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 746
        fsGroup: 746
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: worldgen}
      containers:
        - name: worldgen
          image: registry.example.com/worldgen:0.2.0 # built from Containerfile
          # Without --workers it would start one for each of the node's cores.
          args: [serve, /world/world.wgb, --db, $(DATABASE_URL), --tokens, /secrets/tokens, --workers, "2",
                 --listen, "0.0.0.0:7460", --http, "0.0.0.0:7461"]
          env:
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef: {name: worldgen, key: url}
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: worldgen, key: password}
          ports:
            - {name: rpc, containerPort: 7460}
            - {name: http, containerPort: 7461}
          startupProbe:
            tcpSocket: {port: http}
            periodSeconds: 2
            failureThreshold: 150
          # There is no liveness probe on /healthz: a restart would not bring the database back.
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 5
          lifecycle:
            preStop:
              # It waits to be taken out of the Service, and then drains. The hook ends with the daemon.
              exec:
                command: [sh, -c, "sleep 5; kill -USR1 1; sleep 25"]
          resources:
            requests: {cpu: "2", memory: 1Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: world, mountPath: /world, readOnly: true}
            - {name: secrets, mountPath: /secrets, readOnly: true}
      volumes:
        - name: world
          configMap: {name: worldgen-world}
        - name: secrets
          secret:
            secretName: worldgen
            defaultMode: 288 # 0440
            items:
              - {key: tokens, path: tokens}
---
apiVersion: v1
kind: Service
metadata:
  name: worldgen
spec:
  selector: {app: worldgen}
  ports:
    - {name: rpc, port: 7460, targetPort: rpc}
    - {name: http, port: 7461, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: worldgen
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: worldgen}
