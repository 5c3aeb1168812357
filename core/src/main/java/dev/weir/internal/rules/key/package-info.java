/** Whose budget a request or a call spends. */
@NullMarked
package dev.weir.internal.rules.key;

import org.jspecify.annotations.NullMarked;
