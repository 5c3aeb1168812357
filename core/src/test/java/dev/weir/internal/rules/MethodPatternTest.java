package dev.weir.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MethodPatternTest {
  @ParameterizedTest
  @CsvSource({
    "com.shop.Reports,       com.shop.Reports,       true",
    "com.shop.Reports,       com.shop.Reports2,      false",
    "com.shop.Reports,       com.shop.Reports$Daily, false",
    "Reports,                com.shop.Reports,       false",
    "com.shop.Reports.Daily, com.shop.Reports$Daily, true",
    "com.shop.Reports$Daily, com.shop.Reports$Daily, true",
    "com.shop.*,             com.shop.pdf.Reports,   true",
    "com.shop.*,             com.shopping.Reports,   false",
    "*Service,               com.shop.MailService,   true",
  })
  void aClassIsNamedInFullOrByWildcard(String written, String name, boolean matches) {
    assertThat(MethodPattern.parse(written + "#run").matchesType(name)).isEqualTo(matches);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          send                             | int long                | true
          se*                              |                         | true
          sen                              |                         | false
          send()                           |                         | true
          send()                           | int                     | false
          send (String, int)               | java.lang.String int    | true
          send(int, String)                | java.lang.String int    | false
          send(java.util.Date)             | java.sql.Date           | false
          send(Builder)                    | java.lang.StringBuilder | false
          send(String...)                  | java.lang.String[]      | true
          send(String)                     | java.lang.String[]      | false
          send(Map.Entry)                  | java.util.Map$Entry     | true
          send(Map<String, List<Long>>, *) | java.util.Map byte[]    | true
          send(*)                          | int int                 | false
          send(*Request)                   | com.shop.SmsRequest     | true
          send(Sms*)                       | com.shop.SmsRequest     | true
          send(Sms*)                       | com.shop.Mail           | false
          """)
  void parametersAreWrittenAsInJava(String written, String types, boolean matches) {
    List<String> parameters = types == null ? List.of() : List.of(types.split(" "));

    assertThat(MethodPattern.parse("A#" + written).matchesMethod("send", parameters))
        .isEqualTo(matches);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          com.shop.Reports.export | write it as com.shop.Reports#export
          com.shop.Reports#       | is not a method
          com/shop/Reports#export | is not a method
          com.shop..*#export      | is not a method
          .Reports#export         | is not a method
          Reports#<init>          | is not a method
          Reports#export(String   | put the whole method in quotes
          Reports#export(int a)   | "int a" is not a type
          Reports#export(..)      | leave the list out
          Reports#export(int,)    | is not a type
          """)
  void aMistakeIsExplained(String written, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> MethodPattern.parse(written))
        .withMessageContaining(message);
  }
}
