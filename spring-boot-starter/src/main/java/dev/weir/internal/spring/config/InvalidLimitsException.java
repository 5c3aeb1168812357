package dev.weir.internal.spring.config;

/** Mistakes in the properties, the rules file or an annotation, which stop start-up. */
public final class InvalidLimitsException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Takes the mistakes, one to a line, each beginning with its property, line or method. */
  public InvalidLimitsException(String mistakes) {
    super(mistakes);
  }
}
