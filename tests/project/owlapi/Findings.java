import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.model.*;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/** For each file, prints "FILE", then a "FINDING" line for all that keeps it from being clean OWL 2 DL. */
public class Findings {
  public static void main(String[] files) throws Exception {
    for (String file : files) {
      System.out.println("FILE " + file);
      OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
      manager.getIRIMappers().add((OWLOntologyIRIMapper) Findings::standIn);
      OWLOntology ontology = manager.loadOntologyFromOntologyDocument(new File(file));
      new OWL2DLProfile().checkOntology(ontology).getViolations().forEach(Findings::report);
      ontology.signature()
          .filter(entity -> entity.getIRI().toString().startsWith("http://org.semanticweb.owlapi/error#"))
          .forEach(entity -> report("error entity"));
      // The profile overlooks properties that only annotate axioms.
      ontology.axioms().flatMap(OWLAxiom::annotations).map(OWLAnnotation::getProperty).distinct()
          .filter(property -> !property.isBuiltIn() && !ontology.isDeclared(property))
          .forEach(property -> report("undeclared " + property));
    }
  }

  private static void report(Object finding) {
    System.out.println("FINDING " + finding.toString().replaceAll("\\s+", " "));
  }

  /** An empty ontology for each import, so that nothing is fetched. */
  private static IRI standIn(IRI imported) {
    try {
      Path file = Files.createTempFile("import", ".ofn");
      file.toFile().deleteOnExit();
      return IRI.create(Files.writeString(file, "Ontology(<" + imported + ">)").toFile());
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
