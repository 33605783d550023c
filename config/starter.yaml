# Settings for your own data. See what they give: cervibench check --configfile THIS_FILE
# Paths count from the folder in which you run that.

datasets:
  mine:
    # Where the images are. Keep one of these three.
    samples: sheet.csv # CSV, TSV or xlsx; columns image, label, patient; optional mask, x, y, width, height
    # folder: images # a folder per class
    # iarc: path/to/bank # the IARC image bank as it is delivered

    # columns: { image: filename, label: diagnosis, patient: case_id } # if the sheet has other headings

    # With `folder`: a regular expression whose first group is the patient, searched in the path below that folder.
    # This one reads p017 from high/p017_left.jpg. Without patient ids, scores may be too high.
    # patient_pattern: '([^/_]+)_[^/]*$'

    # coco: annotations.json # boxes or polygons from CVAT or Label Studio
    modality: colposcopy # or cytology
    positive: [high] # the labels that count as disease
    # negative: [low] # with this, any other label is an error
    # mask_values: { region: 2, cytoplasm: 1 } # if the masks have several classes

    # where: { view: [acetic] } # keep only these rows
    # clinical: [age, hpv] # a feature set and a control, to see what the image adds
    # subgroups: [hpv] # every metric within each
    # site: clinic # leave one site out
    # holdout: { column: split, test: [test] } # a fixed test set; `split` can also come from train/ and test/ folders

results_dir: results
# exclude_unreadable: true # leave out images that cannot be read, and list them in the report
# anonymous_report: true # leave pictures, file names and patient ids out of the report, for sharing
