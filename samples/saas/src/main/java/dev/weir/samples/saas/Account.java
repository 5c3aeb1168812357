package dev.weir.samples.saas;

import java.util.List;
import java.util.Optional;

/** A user, the organisation they belong to, and the plan it pays for on a day of each month. */
record Account(String name, String organisation, String plan, int billingDay) {
  static final List<Account> ALL =
      List.of(
          new Account("alice", "bakery", "free", 1),
          new Account("bob", "bakery", "free", 1),
          new Account("carol", "airline", "pro", 31),
          new Account("dave", "library", "free", 1),
          new Account("erin", "florist", "free", 1),
          new Account("frank", "studio", "pro", 19));

  static Optional<Account> named(String name) {
    return ALL.stream().filter(account -> account.name.equals(name)).findFirst();
  }

  static Optional<Account> of(String organisation) {
    return ALL.stream().filter(account -> account.organisation.equals(organisation)).findFirst();
  }
}
