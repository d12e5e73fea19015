import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.*;
import org.semanticweb.owlapi.model.*;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/** "inspect FILE..." prints each file's findings and axioms; "save FROM TO..." saves as Protégé would. */
public class OwlApi {
  private static final Map<String, Supplier<OWLDocumentFormat>> FORMATS = Map.of(
      "owl", RDFXMLDocumentFormat::new, "ttl", TurtleDocumentFormat::new,
      "owx", OWLXMLDocumentFormat::new, "ofn", FunctionalSyntaxDocumentFormat::new,
      "omn", ManchesterSyntaxDocumentFormat::new, "obo", OBODocumentFormat::new,
      "jsonld", RDFJsonLDDocumentFormat::new);

  public static void main(String[] words) throws Exception {
    for (int at = 1; at < words.length; at++) {
      System.out.println("FILE " + words[at]);
      OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
      manager.getIRIMappers().add((OWLOntologyIRIMapper) OwlApi::standIn);
      OWLOntology ontology = manager.loadOntologyFromOntologyDocument(new File(words[at]));
      if (words[0].equals("inspect")) {
        inspect(ontology);
      } else {
        String target = words[++at];
        OWLDocumentFormat format = FORMATS.get(target.substring(target.lastIndexOf('.') + 1)).get();
        manager.saveOntology(ontology, format, IRI.create(new File(target)));
      }
    }
  }

  private static void inspect(OWLOntology ontology) {
    new OWL2DLProfile().checkOntology(ontology).getViolations().forEach(found -> print("FINDING", found));
    ontology.signature()
        .filter(entity -> entity.getIRI().toString().startsWith("http://org.semanticweb.owlapi/error#"))
        .forEach(entity -> print("FINDING", "error entity"));
    // The profile overlooks properties that only annotate axioms.
    ontology.axioms().flatMap(OWLAxiom::annotations).map(OWLAnnotation::getProperty).distinct()
        .filter(property -> !property.isBuiltIn() && !ontology.isDeclared(property))
        .forEach(property -> print("FINDING", "undeclared " + property));
    ontology.axioms().forEach(axiom -> print("AXIOM", axiom));
    ontology.annotations().forEach(annotation -> print("AXIOM", annotation));
    ontology.importsDeclarations().forEach(imported -> print("AXIOM", imported));
  }

  private static void print(String kind, Object value) {
    System.out.println(kind + " " + value.toString().replace("\n", "\\n").replace("\r", "\\r"));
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
