package io.accio.engine.admin;

import java.time.Duration;
import java.util.Map;

/**
 * How the engine is doing, for monitoring. Finding it out waits for nothing.
 *
 * @param connections for each source, how many of its pool's are in use
 * @param unreachable for each source, 1 if the last attempt to connect failed, and else 0
 * @param views how many materialized views are in each state
 * @param replicas likewise for the copies of tables
 * @param lag how far the slowest of those is behind its source's log
 * @param batchBytes the memory of the batches of rows that are in transit
 */
public record EngineStatus(
    boolean storeWorks,
    Map<String, Integer> connections,
    Map<String, Integer> unreachable,
    Map<String, Integer> views,
    Map<String, Integer> replicas,
    Duration lag,
    long batchBytes) {}
