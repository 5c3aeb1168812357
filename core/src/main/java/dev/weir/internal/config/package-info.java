/** The grammar of the rules file, which init-params and annotations share. */
@NullMarked
package dev.weir.internal.config;

import org.jspecify.annotations.NullMarked;
