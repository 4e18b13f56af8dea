"""What is said of each student: from one score, or from all the evidence."""
