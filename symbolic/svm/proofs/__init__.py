"""The D-SVM derivations, as steps that exact algebra and ball arithmetic have checked."""
