package dev.weir.internal.enforce;

import dev.weir.internal.rules.Exemptions;
import dev.weir.internal.rules.RefusalFormat;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.key.InvocationContext;
import java.util.List;

/**
 * The {@code http} section.
 *
 * @param origins those whose scripts may read a refusal that no CORS filter has seen
 * @param preflights the budget of each address for CORS preflights
 */
public record HttpSettings(
    InvocationContext.Settings callers,
    Exemptions exemptions,
    List<HeaderFormat> formats,
    List<String> origins,
    Rule preflights,
    RefusalFormat refusalFormat) {}
