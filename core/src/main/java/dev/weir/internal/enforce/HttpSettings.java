package dev.weir.internal.enforce;

import dev.weir.internal.rules.Exemptions;
import dev.weir.internal.rules.key.Caller;
import dev.weir.internal.store.Budget;
import java.util.List;

/**
 * The {@code http} section.
 *
 * @param origins those whose scripts may read a refusal that no CORS filter has seen
 * @param preflights the budget of each address for CORS preflights
 */
public record HttpSettings(
    Caller.Settings callers,
    Exemptions exemptions,
    List<Dialect> dialects,
    List<String> origins,
    Budget preflights,
    RefusalForm refusalForm) {}
