"""The files of a graded folder: the gradebook, and the reports for the students."""
