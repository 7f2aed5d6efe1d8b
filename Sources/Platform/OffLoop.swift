/// Runs heavy work away from an event loop, whose other connections would have to wait for it.
package func offLoop<Value: Sendable, Failure>(
  _ work: @Sendable () async throws(Failure) -> Value
) async throws(Failure) -> Value {
  try await withTaskExecutorPreference(globalConcurrentExecutor, operation: work)
}
