package dev.weir.internal.support;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one logger that Weir writes to. */
public final class Log {
  static final String NAME = "dev.weir";

  public static final Logger LOG = LoggerFactory.getLogger(NAME);

  private Log() {}
}
