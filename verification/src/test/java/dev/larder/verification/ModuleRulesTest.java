package dev.larder.verification;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModuleRulesTest {

    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.larder");

    @ParameterizedTest
    @ValueSource(strings = {"core", "sharding", "cache", "inventory"})
    void libraryUsesOnlyItselfAndWhatCoreOffers(String module) {
        String own = "dev.larder." + module + "..";
        noClasses()
                .that()
                .resideInAPackage(own)
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAPackage("dev.larder..")
                        .and(JavaClass.Predicates.resideOutsideOfPackages(
                                own, "dev.larder.core", "dev.larder.core.spi")))
                .check(MAIN);
    }

    @Test
    void testkitUsesNoOtherModule() {
        classes()
                .that()
                .resideOutsideOfPackage("dev.larder.testkit..")
                .should()
                .onlyHaveDependentClassesThat()
                .resideOutsideOfPackage("dev.larder.testkit..")
                .check(MAIN);
    }

    @Test
    void whatIsNotInARootPackageIsInternal() {
        classes()
                .should()
                .resideInAnyPackage("dev.larder.*", "dev.larder.*.internal..", "dev.larder.core.spi")
                .check(MAIN);
    }

    @Test
    void publicApiShowsNoInternalType() {
        Stream<JavaClass> shown = MAIN.stream()
                .filter(type -> !isInternal(type) && type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(member -> member.getAllInvolvedRawTypes().stream());
        assertThat(shown).isNotEmpty().noneMatch(ModuleRulesTest::isInternal);
    }

    @Test
    void onlyTheBindersNeedMicrometer() {
        noClasses()
                .that()
                .haveNameNotMatching(".*Metrics(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.micrometer..")
                .check(MAIN);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(MAIN).allMatch(type -> type.getPackage().isAnnotatedWith(NullMarked.class));
    }

    private static boolean isInternal(JavaClass type) {
        return type.getPackageName().matches("dev\\.larder\\..*\\.internal.*");
    }
}
