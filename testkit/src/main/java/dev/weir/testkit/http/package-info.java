/** A small HTTP client, and the tests that every HTTP adapter must pass. */
@NullMarked
package dev.weir.testkit.http;

import org.jspecify.annotations.NullMarked;
