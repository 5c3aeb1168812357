package dev.weir.internal.runtime.admin;

import dev.weir.internal.rules.Rule;
import dev.weir.internal.runtime.fleet.Change;
import java.util.List;

/**
 * What is known of one key under one limit.
 *
 * @param client the key as it may be shown
 * @param standings under each plan that it may be on; none if it is not limited
 * @param stored whether the store has any usage or ban for it
 * @param changes the blocks of it or its address, its overrides, and the limit's modes, that are in
 *     force, with the newest first
 */
public record KeyStatus(
    Rule rule,
    String client,
    String handle,
    List<Standing> standings,
    boolean stored,
    List<Change> changes) {}
