# Settings for your own data. Run with: cervibench run --cores 2 --configfile THIS_FILE
# Paths count from the folder in which you run that.

datasets:
  mine:
    # Where the images are. Keep one of these three.
    samples: sheet.csv # CSV, TSV or xlsx; columns image, label, patient; optional mask, x, y, width, height
    # folder: images # a folder per class
    # iarc: path/to/bank # the IARC image bank as it is delivered

    # With `folder`: a regular expression whose first group is the patient, searched in the path below that folder.
    # This one reads p017 from high/p017_left.jpg. Without patient ids, scores may be too high.
    # patient_pattern: '([^/_]+)_[^/]*$'

    # coco: annotations.json # boxes or polygons from CVAT or Label Studio
    modality: colposcopy # or cytology
    positive: [high] # the labels that count as disease

results_dir: results
# exclude_unreadable: true # leave out images that cannot be read, and list them in the report
# anonymous_report: true # leave pictures, file names and patient ids out of the report, for sharing
