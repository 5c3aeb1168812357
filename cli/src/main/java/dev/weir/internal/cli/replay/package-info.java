/** Runs access logs through the rules, on the logs' own clock. */
@NullMarked
package dev.weir.internal.cli.replay;

import org.jspecify.annotations.NullMarked;
