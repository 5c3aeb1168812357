package dev.weir.samples.scenario;

/** Business code, for a rules file to name. */
public final class Reports {
  /** Makes a report. */
  public String export() {
    return "report";
  }

  /** Makes a report about whoever is signed in. */
  public String statement() {
    return "statement";
  }
}
