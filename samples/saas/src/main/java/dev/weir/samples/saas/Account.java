package dev.weir.samples.saas;

import java.util.List;
import java.util.Optional;

/** A user, the organisation they belong to, and the plan it pays for. */
record Account(String name, String organisation, String plan) {
  static final List<Account> ALL =
      List.of(
          new Account("alice", "bakery", "free"),
          new Account("bob", "bakery", "free"),
          new Account("carol", "airline", "pro"),
          new Account("dave", "library", "free"),
          new Account("erin", "florist", "free"));

  static Optional<Account> named(String name) {
    return ALL.stream().filter(account -> account.name.equals(name)).findFirst();
  }
}
